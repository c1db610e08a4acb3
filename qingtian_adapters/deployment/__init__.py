"""What an owner needs to connect a client or to run the servers. It is printed, and no other program is changed."""
