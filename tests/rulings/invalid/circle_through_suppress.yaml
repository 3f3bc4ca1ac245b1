stats: {power: 1}
effects:
  might: {modify: {power: {add: 1}}}
  curse: {suppress: [might], while: owner.power > 1}  # error: circle
