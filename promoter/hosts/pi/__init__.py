"""pi: the extension that it loads, and the events that the extension passes on."""
