package uitree_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/cartproof/cartproof/uitree"
)

const dump = `UI hierchary dumped to: /sdcard/window_dump.xml
<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node class="android.widget.FrameLayout" bounds="[0,0][720,1600]">
    <node class="android.widget.EditText" text="kettle" focused="true" bounds="[0,0][720,100]" />
    <node resource-id="com.example:id/row" clickable="true" bounds="[0,100][720,300]">
      <node text="Blue kettle" bounds="[0,100][500,300]" />
      <node resource-id="com.example:id/add" text="Add" clickable="true" bounds="[500,100][720,300]" />
    </node>
  </node>
</hierarchy>`

func Example() {
	tree, err := uitree.Parse([]byte(dump))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(uitree.Compact(tree.Elements()))
	// Output:
	// [0] input "kettle" focused
	// [1] button #row
	//  [2] "Blue kettle"
	//  [3] button "Add"
}

// Find the button in the same row as a label.
func ExampleTree_First() {
	tree, err := uitree.Parse([]byte(dump))
	if err != nil {
		log.Fatal(err)
	}
	row := tree.First(uitree.Selector{Text: "Blue kettle"}).Parent
	fmt.Println(row.Find(uitree.Selector{ID: "add"})[0].Bounds.Center())
	// Output: 610 200
}

func ExampleParse_failedDump() {
	_, err := uitree.Parse([]byte("ERROR: could not get idle state.\n"))
	fmt.Println(errors.Is(err, uitree.ErrNoTree))
	fmt.Println(err)
	// Output:
	// true
	// no UI tree: the dump says "ERROR: could not get idle state."
}
