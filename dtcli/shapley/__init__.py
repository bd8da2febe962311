"""Each attribute's contribution to a row's answer, by exact TreeSHAP."""
