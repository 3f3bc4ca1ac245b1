actors: {rat: {}}
abilities:
  call_rat: {do: {spawn: {name: "'ratt'"}}}  # error: 'rat'
