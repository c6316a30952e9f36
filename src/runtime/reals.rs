//! The two operations on doubles that wasm lacks, and that its C library does a bit at a time.
//!
//! Both rest on Dekker's trick: the product of two doubles is exactly the sum of two, which plain arithmetic can find.
//! That fails near overflow and underflow, so numbers out there are left to the library.

/// Whether products of such numbers, and the errors of those, are far from both ends of the range. NaN is not.
#[inline]
fn is_moderate(x: f64) -> bool {
    (1e-120..1e120).contains(&x.abs())
}

/// Two halves of at most 26 bits each, whose sum is `x`.
#[inline]
fn split(x: f64) -> (f64, f64) {
    let scaled = x * f64::from((1 << 27) + 1);
    let high = scaled - (scaled - x);
    (high, x - high)
}

/// The rounded product, and what the rounding has lost.
#[inline]
fn exact_product(x: f64, y: f64) -> (f64, f64) {
    let (product, (x_high, x_low), (y_high, y_low)) = (x * y, split(x), split(y));
    (product, x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low)
}

#[inline]
fn exact_sum(x: f64, y: f64) -> (f64, f64) {
    let sum = x + y;
    let from_y = sum - x;
    (sum, (x - (sum - from_y)) + (y - from_y))
}

/// `x % y`. It is exact, and so serves floats too.
#[inline(never)]
pub fn remainder(x: f64, y: f64) -> f64 {
    const WHOLE_NUMBERS_END: f64 = (1u64 << 52) as f64;
    let (dividend, divisor) = (x.abs(), y.abs());
    let quotient = (dividend / divisor).floor();
    if !(is_moderate(y) && quotient < WHOLE_NUMBERS_END) {
        return x % y;
    }
    // The division may have rounded up to the next whole number, and the rest is then negative.
    let (product, error) = exact_product(quotient, divisor);
    let rest = dividend - product - error;
    (if rest < 0.0 { rest + divisor } else { rest }).copysign(x)
}

/// `x * y + z`, rounded once. The method is Boldo and Melquiond's: the small terms are rounded to an odd last bit, which
/// keeps the last rounding from taking an inexact sum for a tie.
pub fn fused_multiply_add(x: f64, y: f64, z: f64) -> f64 {
    if !(is_moderate(x) && is_moderate(y) && (z == 0.0 || is_moderate(z))) {
        return x.mul_add(y, z);
    }
    let (product, product_error) = exact_product(x, y);
    let (sum, sum_error) = exact_sum(product, z);
    let (small, lost) = exact_sum(sum_error, product_error);
    let (bits, is_inexact) = (small.to_bits(), u64::from(lost != 0.0));
    let was_rounded_outwards = is_inexact & ((bits ^ lost.to_bits()) >> 63);
    sum + f64::from_bits((bits - was_rounded_outwards) | is_inexact)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers with few bits and close exponents make ties and cancellation common.
    fn number(random: &mut fastrand::Rng) -> f64 {
        const SPECIAL: [f64; 8] = [0.0, -0.0, f64::NAN, f64::INFINITY, f64::MIN, f64::MIN_POSITIVE, 5e-324, 1e-120];
        match random.u8(..16) {
            0 => SPECIAL[random.usize(..SPECIAL.len())],
            1 => f64::from_bits(random.u64(..)),
            _ => {
                let fraction =
                    (random.u64(..) >> 12 >> random.u32(..52) << random.u32(..52) | random.u64(..2)) % (1 << 52);
                f64::from_bits(random.u64(..2) << 63 | random.u64(1023 - 60..1023 + 60) << 52 | fraction)
            }
        }
    }

    #[test]
    fn both_agree_with_the_library_to_the_last_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let bits = |x: f64| (!x.is_nan()).then(|| x.to_bits());
        for _ in 0..300_000 {
            let [x, y, z] = [(); 3].map(|()| number(&mut random));
            for x in [x, y * z.trunc(), (y * z.trunc()).next_down()] {
                assert_eq!(bits(remainder(x, y)), bits(x % y), "{x:e} % {y:e}");
            }
            for z in [z, -x * y, x * y * 2f64.powi(random.i32(50..56))] {
                assert_eq!(bits(fused_multiply_add(x, y, z)), bits(x.mul_add(y, z)), "{x:e} * {y:e} + {z:e}");
            }
        }
    }
}
