"""The modular Inception network of the pneumonia paper."""
