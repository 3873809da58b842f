//! The S3 server that `start_minio` in `scripts/lib.sh` starts.

use std::sync::Arc;

use object_store::aws::AmazonS3Builder;
use object_store::{ClientOptions, ObjectStore};

/// It is told its endpoint and its keys, so that it looks for neither.
pub fn bucket(name: &str) -> Arc<dyn ObjectStore> {
    let [endpoint, user, password] = ["MRAE_TEST_S3", "MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD"]
        .map(|name| std::env::var(name).expect("run this through scripts/check/services"));
    let mut client = ClientOptions::new().with_allow_http(true);
    // MinIO may reset a connection after it has refused a conditional put, which only the tests make.
    if name != "speed" {
        client = client.with_pool_max_idle_per_host(0);
    }
    let builder = AmazonS3Builder::new()
        .with_endpoint(endpoint)
        .with_client_options(client)
        .with_region("us-east-1");
    Arc::new(
        builder
            .with_access_key_id(user)
            .with_secret_access_key(password)
            .with_bucket_name(name)
            .build()
            .unwrap(),
    )
}
