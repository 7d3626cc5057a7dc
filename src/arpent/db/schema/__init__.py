"""The tables as they are today, one module for each subject. A test holds them equal to what the migrations build."""
