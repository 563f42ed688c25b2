# Prints the event on standard input if its tool call holds a word of an accepted guard, and
# otherwise nothing. GUARDS names the file that promoter/store/accepted_guards.py writes.

{ event = event $0 "\n" }

END {
  call = event
  # The event's own paths and keys hold words too: "permission_mode" has `rm`.
  gsub(/"(session_id|turn_id|model|transcript_path|scratchpad_dir|cwd|prompt_id|permission_mode|agent_id|agent_type|level|hook_event_name|tool_name|tool_use_id|description)": ?"[^"\\]*"/, "", call)
  gsub(/"[a-z_]+": ?(true|false)?/, "", call)
  while ((status = (getline row < ENVIRON["GUARDS"])) > 0) {
    count = split(row, words, "\t")
    # A patch of Codex's has none of the keys by which a guard on files is found.
    is_found = event ~ /"tool_name": ?"apply_patch"/
    for (i = 3; i <= count && !is_found; i++) is_found = holds(words[i])
    if (is_found) {
      printf "%s", event
      exit
    }
  }
  exit status < 0
}

# A guard with no plain word of its own has the key that all its calls have.
function holds(word) {
  return index(word ~ /^(command|file_path|notebook_path)$/ ? event : call, word)
}
