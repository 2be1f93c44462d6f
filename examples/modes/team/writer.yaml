slug: docs-writer
name: Docs Writer
roleDefinition: You write the manual.
groups:
  - read
  - [edit, {fileRegex: '\.md$', description: Markdown only}]
