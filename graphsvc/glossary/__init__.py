"""The main job: one module a stage, and the pipeline that orders them."""
