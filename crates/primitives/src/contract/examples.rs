//! The examples in the docs of the named types, which differ only in the type.

/// The text of an example for a cipher or a MAC, given the path of its module and its name.
#[doc(hidden)]
#[macro_export]
macro_rules! example {
    (cipher $module:literal, $name:ident) => {
        concat!(
            "\n```\n",
            "use aead::{Aead, Generate, Key, KeyInit, Nonce};\n",
            "use ",
            $module,
            "::",
            stringify!($name),
            ";\n\n",
            "let cipher = ",
            stringify!($name),
            "::new(&Key::<",
            stringify!($name),
            ">::generate());\n",
            "let nonce = Nonce::<",
            stringify!($name),
            ">::generate();\n",
            "let ciphertext = cipher.encrypt(&nonce, &b\"pay 40 euros to account 17\"[..])?;\n",
            "assert_eq!(cipher.decrypt(&nonce, &*ciphertext)?, b\"pay 40 euros to account 17\");\n",
            "# Ok::<(), aead::Error>(())\n",
            "```",
        )
    };
    (mac $module:literal, $name:ident) => {
        concat!(
            "\n```\n",
            "use aead::{Generate, Key, KeyInit};\n",
            "use digest::Mac;\n",
            "use ",
            $module,
            "::",
            stringify!($name),
            ";\n\n",
            "let mac = ",
            stringify!($name),
            "::new(&Key::<",
            stringify!($name),
            ">::generate());\n",
            "let tag = mac.clone().chain_update(b\"message\").finalize();\n",
            "mac.chain_update(b\"message\").verify(&tag.into_bytes())?;\n",
            "# Ok::<(), digest::MacError>(())\n",
            "```",
        )
    };
}
