//! A replay for the tests of `review`.

/// A first click, a click on an opened cell, a forced guess, a needless one and a known mine. The
/// player's name tries to be markup, and to clear a terminal.
pub(crate) const PLANTED: &str = "RawVF_Version: Rev5
Player: </script><img src=x onerror=\"document.body.remove()\"> /* DATA */ \x1B[2J
Width: 6
Height: 2
Mines: 2
Board:
000*0*
000000
Events:
0.00 lc (8 8)
0.00 lr (8 8)
1.00 lc (8 8)
1.10 lr (8 8)
2.00 lc (56 24)
2.10 lr (56 24)
3.00 lc (88 24)
3.10 lr (88 24)
4.00 lc (56 8)
4.50 lr (56 8)
";
