"""HTTP routes and sign-in, for the editor and for scripts."""
