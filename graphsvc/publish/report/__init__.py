"""The report: one HTML file that holds its own data, styles and script."""
