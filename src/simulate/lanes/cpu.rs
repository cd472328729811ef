//! Run-time choice of the processor's instructions. It changes speed only, never a result.

type Tuned<S, R> = Box<dyn Fn(&mut S) -> R + Send + Sync>;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) avx2: bool,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) avx512: bool,
}

impl Cpu {
    /// Only what the build's target guarantees.
    pub const BASELINE: Self = Self { avx2: false, avx512: false };

    pub fn without_avx512() -> Self {
        Self { avx512: false, ..Self::detect() }
    }

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
            // The processors that AVX-512 slows down are older than VBMI2.
            let avx512 = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512vbmi2");
            return Self { avx2: true, avx512 };
        }
        Self { avx2: false, avx512: false }
    }

    /// Compiles `kernel` for this instruction set. Only code that is inlined into it benefits.
    pub fn compile<S, R>(self, kernel: impl Fn(&mut S) -> R + Send + Sync + 'static) -> Tuned<S, R> {
        // A boxed closure is compiled once for each way to call it, so the kernel is kept out of line.
        #[inline(never)]
        fn plainly<S, R>(kernel: &impl Fn(&mut S) -> R, state: &mut S) -> R {
            kernel(state)
        }
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi2,popcnt")]
            fn with_avx2<S, R>(kernel: &impl Fn(&mut S) -> R, state: &mut S) -> R {
                kernel(state)
            }
            // SAFETY: `detect` found these features.
            return Box::new(move |state| unsafe { with_avx2(&kernel, state) });
        }
        Box::new(move |state| plainly(&kernel, state))
    }

    /// The same, but a kernel on lanes of `T` that are bytes is also compiled for AVX-512. Those are most of a fight, and
    /// doing so for all would slow the build.
    pub fn compile_for<T, S, R>(self, kernel: impl Fn(&mut S) -> R + Send + Sync + 'static) -> Tuned<S, R> {
        #[cfg(target_arch = "x86_64")]
        if const { size_of::<T>() == 1 } {
            #[target_feature(enable = "avx2,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi2")]
            fn with_avx512<S, R>(kernel: &impl Fn(&mut S) -> R, state: &mut S) -> R {
                kernel(state)
            }
            if self.avx512 {
                // SAFETY: `detect` found these features.
                return Box::new(move |state| unsafe { with_avx512(&kernel, state) });
            }
        }
        self.compile(kernel)
    }

    /// Runs `work`, compiled for this instruction set.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi2,popcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `detect` found these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
