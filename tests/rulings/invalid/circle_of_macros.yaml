macros:
  ping: {do: {run: pong}}  # error: circle
  pong: {do: {run: ping}}  # error: circle
