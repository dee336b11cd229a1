"""Workers in the tabs of Better Agent Terminal."""
