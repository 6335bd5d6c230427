//! A compiler from the real-time language PEARL to C++.
