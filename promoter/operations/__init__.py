"""One function a verb. Each one that writes makes a plan, and hands it to the writer."""
