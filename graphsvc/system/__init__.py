"""What every layer needs of the machine: files, tables, the workspace, downloads and progress."""
