"""Loading models, sentence encoders, and nearest neighbours."""
