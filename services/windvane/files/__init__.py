"""Reading files as people save them: text, tables and YAML."""
