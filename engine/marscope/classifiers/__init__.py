"""The learned parts of MARS: which "it" is nominal, and which noun is animate."""
