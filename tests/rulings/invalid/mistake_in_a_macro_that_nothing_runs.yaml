effects: {burn: {}}
macros:
  ignite: {do: {apply: brun, to: whoever}}  # error: 'burn'
