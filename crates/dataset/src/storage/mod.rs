//! Files on disk or on S3, for inputs and datasets alike, and the locks that keep writers apart.

pub(crate) mod bucket;
pub(crate) mod lock;
pub(crate) mod object;
pub(crate) mod s3;
pub(crate) mod store;

pub use bucket::Bucket;
pub use object::Object;
pub use s3::is_bucket_error;
pub use store::PRIVATE;
