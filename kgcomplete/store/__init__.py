"""The model on disk: versioned, replaced atomically, and free of pickles."""
