//! Files on disk or on S3, for inputs and datasets alike, and the locks that keep writers apart.

mod bucket;
mod doubled_slashes;
mod lock;
mod object;
mod s3;
mod store;
mod temporary;

pub use bucket::Bucket;
pub(crate) use lock::Lock;
pub use object::Object;
pub use s3::{after_scheme, is_bucket_error};
pub use store::PRIVATE;
pub(crate) use store::{Store, unique_name};
pub(crate) use temporary::{Temporary, Workplace};
