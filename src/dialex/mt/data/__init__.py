"""What is evaluated: data sets, their varieties and regions."""
