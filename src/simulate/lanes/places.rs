//! The table behind listing eight lanes at a time.

/// For each pattern of eight bits, the places of those that are set.
pub static PLACES: [[i16; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut pattern = 0;
    while pattern < 256 {
        let (mut bits, mut found) = (pattern as u8, 0);
        while bits != 0 {
            places[pattern][found] = bits.trailing_zeros() as i16;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        pattern += 1;
    }
    places
};
