# No recorder: for a baseline, or a build that uses a profile.
