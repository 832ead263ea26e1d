//! Chess, through cozy-chess.
