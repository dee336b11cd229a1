"""Reading and editing Markdown and its frontmatter line by line."""
