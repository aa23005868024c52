"""RxnDesk: product and yield prediction for bench chemists."""
