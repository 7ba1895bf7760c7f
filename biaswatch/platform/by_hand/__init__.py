"""What people do by hand: collect answers on a sheet, import them, review their coding, withdraw them."""
