"""Users' tables, spreadsheets and text files, and writing whole or not at all."""
