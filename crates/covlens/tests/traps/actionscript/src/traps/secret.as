package traps {
    public namespace secret = "urn:traps:secret";
}
