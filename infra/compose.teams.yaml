# Gives every service the file keys.yaml in a folder of yours:
# KEYS_FOLDER=$PWD/keys docker compose --file infra/compose.yaml --file infra/compose.teams.yaml up
x-teams: &teams
  environment:
    WINDVANE_KEYS_FILE: /etc/windvane-teams/keys.yaml
  volumes: # The whole folder: a mounted file stays as it was when an editor replaces it.
    - ${KEYS_FOLDER:?Set it to the full path of the folder with keys.yaml}:/etc/windvane-teams:ro

services:
  runs: *teams
  worker: *teams
  prompts: *teams
  gateway: *teams
  scoring: *teams
