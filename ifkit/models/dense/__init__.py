"""The IF deep neural network of Atanassov, Sotirov and Pencheva, and its baseline."""
