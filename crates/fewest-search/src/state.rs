//! Values that can be the states of a [`Problem`](crate::Problem).

/// A value that is written as a fixed number of bits. Equal states must have equal bits.
///
/// Integers and `bool` are states, and so are arrays and tuples of states. A search stores the bytes up to the highest
/// bit that any state has set, so a `u64` of which 20 bits are used takes three bytes. A type of your own is easiest to
/// write as one of those:
///
/// ```
/// use fewest_search::State;
///
/// struct Robot { cell: u16, has_key: bool }
///
/// impl State for Robot {
///     const BITS: usize = <(u16, bool)>::BITS;
///
///     fn write(&self, key: &mut [u64], at: usize) {
///         (self.cell, self.has_key).write(key, at);
///     }
///
///     fn read(key: &[u64], at: usize) -> Robot {
///         let (cell, has_key) = State::read(key, at);
///         Robot { cell, has_key }
///     }
/// }
/// ```
pub trait State: Sized {
    /// The bits that it takes.
    const BITS: usize;

    /// Writes it from bit `at` of a key on. Those bits are 0 before.
    fn write(&self, key: &mut [u64], at: usize);

    /// Reads what [`write`](State::write) wrote there.
    fn read(key: &[u64], at: usize) -> Self;
}

#[inline(always)]
fn write_bits(bits: u64, len: usize, key: &mut [u64], at: usize) {
    key[at / 64] |= bits << (at % 64);
    if at % 64 + len > 64 {
        key[at / 64 + 1] |= bits >> (64 - at % 64);
    }
}

/// Bits above the first `len` may be set too.
#[inline(always)]
fn read_bits(len: usize, key: &[u64], at: usize) -> u64 {
    let low = key[at / 64] >> (at % 64);
    if at % 64 + len > 64 { low | key[at / 64 + 1] << (64 - at % 64) } else { low }
}

macro_rules! integers {
    ($($integer:ty as $unsigned:ty),*) => {$(
        impl State for $integer {
            const BITS: usize = <$integer>::BITS as usize;

            #[inline(always)]
            fn write(&self, key: &mut [u64], at: usize) {
                write_bits(*self as $unsigned as u64, <Self as State>::BITS, key, at);
            }

            #[inline(always)]
            fn read(key: &[u64], at: usize) -> Self {
                read_bits(<Self as State>::BITS, key, at) as $integer
            }
        }
    )*};
}

integers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64, usize as usize);
integers!(i8 as u8, i16 as u16, i32 as u32, i64 as u64, isize as usize);

impl State for u128 {
    const BITS: usize = 128;

    #[inline(always)]
    fn write(&self, key: &mut [u64], at: usize) {
        [*self as u64, (*self >> 64) as u64].write(key, at);
    }

    #[inline(always)]
    fn read(key: &[u64], at: usize) -> u128 {
        let [low, high] = <[u64; 2]>::read(key, at);
        u128::from(high) << 64 | u128::from(low)
    }
}

impl State for bool {
    const BITS: usize = 1;

    #[inline(always)]
    fn write(&self, key: &mut [u64], at: usize) {
        write_bits(u64::from(*self), 1, key, at);
    }

    #[inline(always)]
    fn read(key: &[u64], at: usize) -> bool {
        read_bits(1, key, at) & 1 == 1
    }
}

impl<T: State, const N: usize> State for [T; N] {
    const BITS: usize = N * T::BITS;

    #[inline(always)]
    fn write(&self, key: &mut [u64], at: usize) {
        self.iter().enumerate().for_each(|(index, item)| item.write(key, at + index * T::BITS));
    }

    #[inline(always)]
    fn read(key: &[u64], at: usize) -> Self {
        std::array::from_fn(|index| T::read(key, at + index * T::BITS))
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: State),*> State for ($($item,)*) {
            const BITS: usize = 0 $(+ $item::BITS)*;

            #[inline(always)]
            fn write(&self, key: &mut [u64], at: usize) {
                let starts = starts(at, [$($item::BITS),*]);
                $(self.$index.write(key, starts[$index]);)*
            }

            #[inline(always)]
            fn read(key: &[u64], at: usize) -> Self {
                let starts = starts(at, [$($item::BITS),*]);
                ($($item::read(key, starts[$index]),)*)
            }
        }
    )*};
}

/// Where items of these lengths start, if the first starts at `at`.
#[inline(always)]
fn starts<const N: usize>(at: usize, lengths: [usize; N]) -> [usize; N] {
    std::array::from_fn(|index| at + lengths[..index].iter().sum::<usize>())
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
