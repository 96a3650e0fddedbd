"""Running someone else's code in a process that can harm nothing outside its own folder."""
