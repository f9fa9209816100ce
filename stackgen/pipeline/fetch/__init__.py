"""Downloads, mirrors and the store of checked archives."""
