# Written by `tabia accept`. Edit the candidate, and not this.
format: 1
captured: {date: '${number}-${number}-${number}'}
