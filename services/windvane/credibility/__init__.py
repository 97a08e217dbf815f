"""The credibility battery and reply coding, which prompts and scoring share."""
