"""The files in `_ct-workorders/`: reading, editing in place and watching them."""
