"""What each network's output columns mean. Training and reading both use these."""

# Detector: one value per channel for every STRIDE × STRIDE cell of its input.
STRIDE = 8
HEAT = 0  # logit: a numeral is centred in this cell
OFFSET = slice(1, 3)  # from the cell's centre to the numeral's, in cells
AXIS = slice(3, 5)  # cos and sin of twice the angle of `across`: the same either way up
DIRECTION = slice(5, 7)  # cos and sin of that angle itself
LOG_SIZE = slice(7, 9)  # log of the tile's width and height over USUAL_WIDTH
SHEAR = 9  # cosine of the angle between `across` and `down`
TO_CENTRE = slice(10, 12)  # from the numeral to the tile's centre, in tile heights
ON_RACK = 12  # logit
DETECTOR_CHANNELS = 13
USUAL_WIDTH = 32.0
# The detector finds tiles of these widths, and treats much larger ones as background.
SMALLEST, LARGEST = 12.0, 72.0

# Reader: one row per crop.
FACES = 14  # 0 is the joker, then the numbers 1 to 13
NOT_A_TILE = 2 * FACES  # before it: every face upright, then every face upside down
FACE = slice(0, NOT_A_TILE + 1)
INKS = "rbkyg"
INK = slice(29, 34)
TINT = slice(34, 37)  # the ink under neutral light: CIELAB over 100
MIRRORED = 37  # logit
READER_COLUMNS = 38

# Ink judges: each takes a row per tile of INK log-probabilities, TINT, and the measured
# colours of the ink and the face; gives INK logits.
INK_FEATURES = 14
PLAIN_JUDGE, PALETTE_JUDGE = INK_JUDGES = "inks", "palette_inks"
