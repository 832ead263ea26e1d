//! Where to spend a limited search budget: Mutchler's and Upton's models, solved exactly.
