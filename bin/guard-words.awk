# Prints the event on standard input if its tool call holds a word of an accepted guard, and
# otherwise nothing. GUARDS names the file that promoter/store/accepted_guards.py writes.

{ event = event $0 "\n" }

END {
  if (match(event, /"tool_name": ?"[^"]*"/)) tool = substr(event, RSTART + 12, RLENGTH - 12)
  gsub(/[" ]/, "", tool)
  is_edit = tool ~ /^(Edit|MultiEdit|Write|NotebookEdit)$/
  if (is_edit || tool ~ /^(Bash|PowerShell|Monitor|bash|powershell)$/) call = event
  # The event's own paths and keys hold words too: "permission_mode" has `rm`.
  gsub(/"(session_id|turn_id|model|transcript_path|scratchpad_dir|cwd|prompt_id|permission_mode|agent_id|agent_type|level|hook_event_name|tool_name|tool_use_id|description)": ?"[^"\\]*"/, "", call)
  gsub(/"[a-z_]+": ?(true|false)?/, "", call)
  # The disk may ignore the case of a path.
  if (is_edit) call = tolower(call)
  while ((status = (getline row < ENVIRON["GUARDS"])) > 0) {
    count = split(row, words, "\t")
    # The edits of Codex and pi have none of the keys by which a guard on files is found.
    is_found = tool ~ /^(apply_patch|edit|write)$/
    for (i = 3; i <= count && !is_found; i++) is_found = holds(words[i])
    if (is_found) {
      printf "%s", event
      exit
    }
  }
  exit status < 0
}

function holds(word) {
  if (word ~ /^@/) return index("@" tolower(tool), word == "@" ? word : tolower(substr(word, 2)))
  if (call == "" || word == "+wide") return 0
  # A guard with no plain word of its own has the key that all its calls have.
  if (word ~ /^(command|file_path|notebook_path)$/) return index(event, word)
  return index(call, is_edit ? tolower(word) : word)
}
