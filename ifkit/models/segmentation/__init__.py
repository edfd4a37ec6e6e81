"""The IFS U-Nets of Verma, Im, Gupta and Tanveer, on slices and on volumes."""
