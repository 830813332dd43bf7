packs: []
