abilities:
  sword: {is: axe}  # error: circle
  axe: {is: sword}  # error: circle
