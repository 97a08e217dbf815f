# Your own providers, as docs/providers.md describes. The built-in ones need only their keys.
providers: {}
